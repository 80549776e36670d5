"""Runs snippets of Python in processes of their own."""

import os
import subprocess
import sys

TIMEOUT = 120


def start_python(source, *arguments, **environment):
    command = [sys.executable, "-c", source, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=os.environ | environment, text=True, **pipes)


def finish(process, code=0):
    with process:
        try:
            stdout, stderr = process.communicate(timeout=TIMEOUT)
        finally:
            process.kill()
    assert process.returncode == code, stderr
    return subprocess.CompletedProcess(process.args, code, stdout, stderr)


def run_python(source, *arguments, code=0, **environment):
    return finish(start_python(source, *arguments, **environment), code)
