"""Reads CIFTI-2 files of parcels: connectivity (.pconn.nii) and time series (.ptseries.nii)."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.extras import require
from fastdhc.graphs.drafts import Columns, Draft, Matrices
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.timeseries import correlate
from fastdhc.io.source import NotAGraphError, Source, parsed_as

# A NIfTI-2 header whose intent is 3003, parcels by parcels.
SIGNATURE = rb"(?s)\x1c\x02\0\0n\+2\0.{496}\xbb\x0b\0\0"


def read_cifti(source: Source, options: InputOptions) -> Iterator[Draft]:
    where = source.label
    # A study's folder may have both kinds, and the options say which one is wanted.
    if source.extension == ".ptseries.nii" and not options.timeseries:
        raise NotAGraphError(
            f'{where}: holds time series; to correlate them, pass timeseries="columns"'
        )
    if source.extension != ".ptseries.nii" and options.timeseries:
        raise NotAGraphError(f"{where}: holds connectivity, and no time series; drop timeseries=")

    cifti = require("nibabel.cifti2", "cifti")
    with parsed_as(source, "CIFTI-2"):
        image = cifti.Cifti2Image.from_bytes(bytes(source.read()))
        axes = [image.header.get_axis(number) for number in range(image.ndim)]
        expected = [
            cifti.SeriesAxis if options.timeseries else cifti.ParcelsAxis,
            cifti.ParcelsAxis,
        ]
        if list(map(type, axes)) != expected:
            kinds = " by ".join(type(axis).__name__.removesuffix("Axis").lower() for axis in axes)
            raise InputError(
                f"{where}: holds {kinds}, which its extension does not say; make a .pconn.nii "
                "file with wb_command -cifti-parcellate and -cifti-correlation"
            )
        values = image.dataobj[...]
    names = np.array(axes[1].name.tolist(), object)
    if options.timeseries:  # the file itself says which axis is time
        stack = correlate(where, values, replace(options, timeseries="columns"), names)
    elif axes[0].name.tolist() == names.tolist():
        stack = values[None]
    else:
        raise InputError(
            f"{where}: its rows and its columns are not the same parcels; parcellate both alike"
        )
    yield Matrices(stack, where=where, columns=Columns(nodes={"names": names}))
