"""Runs a call in a forked process, under caps, so that nothing that it does reaches the next."""

import multiprocessing
import resource
import signal


def capped(call, seconds=0, gigabytes=None):
    """Return what the call returns, or words that say which cap it passed."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def run():
        signal.alarm(seconds)
        if gigabytes:
            resource.setrlimit(resource.RLIMIT_DATA, (gigabytes << 30,) * 2)
        try:
            result = call()
        except MemoryError:
            result = f"> {gigabytes} GB"
        signal.alarm(0)
        sender.send(result)

    process = context.Process(target=run)
    process.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        process.join()
        if process.exitcode != -signal.SIGALRM:
            raise
        return f"> {seconds} s"
    finally:
        process.join()
