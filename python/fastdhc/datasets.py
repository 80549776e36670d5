"""The graph classification sets of TUDataset (Morris et al. 2020), by name."""

import os
import re
import sys
import zipfile
from pathlib import Path

from fastdhc._util.errors import InputError
from fastdhc._util.types import PathLike
from fastdhc.graphs.batch import GraphBatch
from fastdhc.io.reading import read

__all__ = ["load"]

_BASE_URL = "https://www.chrsmrrs.com/graphkerneldatasets"
_TIMEOUT_SECONDS = 30


def load(name: str, *, base_url: str | None = None, cache: PathLike | None = None) -> GraphBatch:
    """Return a data set, with its targets, node labels and node attributes.

    It is read from `$FASTDHC_DATA/tu/NAME` or `NAME.zip` there, or else downloaded once.

    Parameters
    ----------
    name : str
        Such as "MUTAG". See https://chrsmrrs.github.io/datasets for the list and the credits.
    base_url : str, optional
        Where `NAME.zip` is fetched from; by default `FASTDHC_TU_URL`, or else TUDataset's site.
    cache : path, optional
        Where downloads are kept; by default `FASTDHC_CACHE`, or else the user's cache folder.
    """
    if not re.fullmatch(r"\w[\w.+-]*", name):
        raise InputError(f"{name!r} is not the name of a data set; for a path, use fastdhc.read")
    if data := os.environ.get("FASTDHC_DATA"):
        for local in (Path(data, "tu", name), Path(data, "tu", f"{name}.zip")):
            if local.exists():
                return read(local)
    base_url = base_url or os.environ.get("FASTDHC_TU_URL") or _BASE_URL
    return read(_fetch(name, f"{base_url.rstrip('/')}/{name}.zip", cache))


def _fetch(name: str, url: str, cache: PathLike | None) -> str:
    import pooch
    import requests

    on_terminal = bool(sys.stderr and sys.stderr.isatty())
    fetch = pooch.HTTPDownloader(progressbar=on_terminal, timeout=_TIMEOUT_SECONDS)

    def fetch_whole(url: str, partial_file: str, owner: object) -> None:
        fetch(url, partial_file, owner)
        if not zipfile.is_zipfile(partial_file):  # before it enters the cache
            raise requests.RequestException("what came is not a whole zip file")

    folder = cache or os.environ.get("FASTDHC_CACHE") or pooch.os_cache("fastdhc")
    try:
        return str(pooch.retrieve(url, None, f"{name}.zip", folder, downloader=fetch_whole))
    except requests.RequestException as error:
        if error.response is not None and error.response.status_code == requests.codes.not_found:
            raise InputError(
                f"{url}: there is no data set {name!r}; check its spelling and case"
            ) from error
        raise ConnectionError(
            f"could not download {url} ({error}); try again, or put {name}.zip in $FASTDHC_DATA/tu"
        ) from error
