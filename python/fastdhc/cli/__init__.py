"""The command line. Commands import what they need when they run, so that --help is instant."""

import click

from fastdhc import __version__
from fastdhc.cli import compare, convert, demo, embed, evaluate, info, nodes, plot
from fastdhc.cli.messages import ReportingGroup


@click.group(cls=ReportingGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="fastdhc")
def main() -> None:
    """Turn each graph into one vector.

    Start with `fastdhc demo`, then try `fastdhc embed FOLDER -o out.csv`.
    """


for command in (
    demo.demo,
    embed.embed,
    nodes.nodes,
    info.info,
    evaluate.evaluate,
    compare.compare,
    plot.plot,
    convert.convert,
):
    main.add_command(command)
