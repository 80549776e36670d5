import bz2
import errno
import gzip
import lzma
import tempfile
import zipfile

import numpy as np
import pytest

from fastdhc import InputError, read
from fastdhc.io.source import Source, parsed_as

CONTENT = np.random.default_rng(0).bytes(1000) * 1500  # more than one block


def source_of(path, content):
    path.write_bytes(content)
    return Source(path, path.name, path.name)


def zip_of(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name in members:
            archive.writestr(name, "0 1\n1 2\n" * 100)
    return path


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("name", ["a", "a.gz"])
def test_compression_is_known_by_its_signature(tmp_path, pack, name):
    source = source_of(tmp_path / name, pack(CONTENT[:9]) + pack(CONTENT[9:5000]))
    assert source.read() == CONTENT[:5000]
    with source.open_seekable() as file:
        file.seek(-4, 2)
        assert file.read() == CONTENT[4996:5000]


def test_long_and_empty_content(tmp_path):
    for content in CONTENT, b"":
        for pack in bytes, gzip.compress:
            assert source_of(tmp_path / "a", pack(content)).read() == content


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_damaged_compression_is_a_fault_of_the_input(tmp_path, pack):
    packed = pack(CONTENT[:5000])
    for damaged in packed[:-9], packed[:30] + bytes(9) + packed[39:]:
        with pytest.raises(InputError, match="a: is not a readable"):
            source_of(tmp_path / "a", damaged).read()


@pytest.mark.parametrize("error", [OSError(errno.EIO, "x"), MemoryError(), ImportError()])
def test_faults_of_the_machine_are_not_the_inputs(tmp_path, error):
    with pytest.raises(type(error)), parsed_as(source_of(tmp_path / "a", b""), "zip"):
        raise error


def test_a_full_temporary_disk_is_never_skipped(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    paths = [zip_of(tmp_path / "a.zip", ["a.txt"]), source_of(tmp_path / "b.txt", b"0 1\n").path]
    monkeypatch.setattr(zipfile.shutil, "copyfileobj", fail)
    with pytest.raises(OSError, match=r"a\.zip into the temporary folder \(No space.*TMPDIR"):
        read(paths, skip_bad=True)


def test_only_a_zip_file_needs_the_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    packed = source_of(tmp_path / "b.txt.gz", gzip.compress(b"0 1\n1 2\n2 3\n")).path
    assert read(packed).n_edges.tolist() == [3]
    with pytest.raises(OSError, match="TMPDIR"):
        read([zip_of(tmp_path / "a.zip", ["a.txt"]), packed], skip_bad=True)


def test_a_zip_file_with_impossible_names_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="rename that member"):
        read(zip_of(tmp_path / "a.zip", ["a" * 300]))
