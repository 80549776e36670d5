"""Each command as a whole process, from the interpreter's start to the written result."""

from pathlib import Path

from . import commands


class Commands:
    params = (list(commands.COMMANDS),)
    param_names = ("command",)
    timeout = 300
    unit = "seconds"

    def setup_cache(self):
        return Path.cwd()  # asv keeps this folder for all commands

    def setup(self, folder, name):
        self.arguments = commands.prepared(name, folder)

    def track_process(self, folder, name):
        return min(commands.run(self.arguments) for _ in range(3))
