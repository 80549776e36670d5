"""Time and peak memory from a user's files to the embedding, and the peers' times."""

from pathlib import Path

from . import reading


class Reading:
    params = (list(reading.JOBS),)
    param_names = ("job",)
    timeout = 600
    rounds = 1

    def setup_cache(self):
        for name in reading.WRITERS:
            reading.written(".", name)
        return Path.cwd()

    def setup(self, folder, name):
        self.job = reading.JOBS[name][2](folder)

    def time_ours(self, folder, name):
        self.job.ours()

    def time_peer(self, folder, name):
        self.job.peer()

    def peakmem_ours(self, folder, name):
        self.job.ours()
