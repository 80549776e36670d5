import pytest

from fastdhc import read


@pytest.fixture
def read_text(tmp_path):
    def write_and_read(text, name="g.csv", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read(tmp_path / name, **options)

    return write_and_read
