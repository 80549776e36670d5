import io
import re
from contextlib import redirect_stdout

import fastdhc
from fastdhc.cli import main


def test_demo(cli):
    assert float(re.search(r"accuracy: ([\d.]+)%", cli("demo").stdout)[1]) > 90


def test_convert(cli, tmp_path):
    (tmp_path / "g.txt").write_text("10 20\n20 30\n30 10\n30 40\n")
    cli("convert", tmp_path / "g.txt", "-o", tmp_path / "mapped")
    assert fastdhc.coreness(fastdhc.read(tmp_path / "mapped")).tolist() == [2, 2, 2, 1]
    assert cli("nodes", tmp_path / "mapped").stdout.endswith("mapped,40,1,1,1\n")


def test_a_report_can_be_redirected_to_memory(study):
    with redirect_stdout(io.StringIO()) as out:
        main(["info", str(study.folder)], standalone_mode=False)
    assert re.search(r"graphs: +24", out.getvalue())
