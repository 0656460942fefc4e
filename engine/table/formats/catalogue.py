"""The formats by name. This imports none of them, because the start screen lists them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    """`reader` is a function in this package. A file is known by how it `starts`, or by suffix."""

    label: str
    reader: str
    suffixes: tuple[str, ...]
    starts: tuple[bytes, ...] = ()


TEXT = Format(
    "delimited text", "delimited:read_delimited", (".csv", ".tsv", ".txt", ".tab", ".dat", ".data")
)
WORKBOOK = Format(
    "Excel or ODS",
    "workbook:read_workbook",
    (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    (b"\xd0\xcf\x11\xe0", b"PK\x03\x04"),
)
FORMATS = (
    TEXT,
    WORKBOOK,
    Format("Parquet", "arrow:read_parquet", (".parquet", ".pq"), (b"PAR1\x15",)),
    Format("Feather", "arrow:read_feather", (".feather", ".arrow"), (b"ARROW1\0", b"FEA1\0")),
    Format("ARFF", "weka:read_arff", (".arff",), (b"@relation", b"@RELATION")),
    Format("MATLAB", "matlab:read_matlab", (".mat",), (b"MATLAB 5", b"MATLAB 7")),
    Format("SPSS", "statistical:read_spss", (".sav", ".zsav"), (b"$FL2", b"$FL3")),
    Format("SPSS portable", "statistical:read_spss_portable", (".por",)),
    Format("Stata", "statistical:read_stata", (".dta",), (b"<stata_dta>",)),
    Format("SAS", "statistical:read_sas", (".sas7bdat",)),
    Format("SAS transport", "statistical:read_sas_transport", (".xpt",), (b"HEADER RECORD***",)),
)
PACKED = (".gz", ".zip")
SUFFIXES = (*(suffix for format_ in FORMATS for suffix in format_.suffixes), *PACKED)
