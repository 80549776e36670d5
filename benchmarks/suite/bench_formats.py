"""Reading one graph of 210,000 edges from each of the graph formats."""

import tempfile
from pathlib import Path

import fastdhc

from .format_files import OPTIONS, WRITERS, write_files


class Formats:
    params = (list(WRITERS),)
    param_names = ("file",)

    def setup(self, name):
        self.folder = tempfile.TemporaryDirectory()
        write_files(Path(self.folder.name), 14, [name])

    def teardown(self, name):
        self.folder.cleanup()

    def time_read(self, name):
        fastdhc.read(Path(self.folder.name, name), **OPTIONS.get(name, {}))
