import re

import fastdhc


def test_demo(cli):
    assert float(re.search(r"accuracy: ([\d.]+)%", cli("demo").stdout)[1]) > 90


def test_convert(cli, tmp_path):
    (tmp_path / "g.txt").write_text("10 20\n20 30\n30 10\n30 40\n")
    cli("convert", tmp_path / "g.txt", "-o", tmp_path / "mapped")
    assert fastdhc.coreness(fastdhc.read(tmp_path / "mapped")).tolist() == [2, 2, 2, 1]
    assert cli("nodes", tmp_path / "mapped").stdout.endswith("mapped,40,1,1,1\n")
