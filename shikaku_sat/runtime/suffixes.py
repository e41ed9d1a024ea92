"""What a file's suffix promises. We write no file that breaks that promise."""

from pathlib import Path

from shikaku_sat.errors import UsageError
from shikaku_sat.runtime.compression import split_suffix
from shikaku_sat.runtime.files import StrPath

# The formats that we write, by the suffixes that name them. Any text may go in a file such as .txt or .out.
FORMAT_BY_SUFFIX = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".cnf", ".dimacs"), "dimacs"),
    **dict.fromkeys((".smt2", ".smt"), "smtlib"),
    **dict.fromkeys((".html", ".htm"), "html"),
    ".opb": "opb",
    ".csv": "csv",
    ".tex": "latex",
    ".pzprv3": "pzprv3",
}
_PICTURES = (".svg", ".png", ".pdf")
_OF_OTHER_FORMATS = (
    *_PICTURES,
    *(".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".eps", ".ps"),
    *(".wcnf", ".icnf", ".gcnf", ".knf", ".xcnf", ".qdimacs", ".wbo", ".aig", ".aag", ".drat", ".lrat"),
    *(".lp", ".mps", ".mzn", ".dzn", ".fzn", ".pl", ".py"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".tsv", ".docx", ".doc", ".odt", ".rtf", ".epub"),
    *(".xml", ".yaml", ".yml", ".toml", ".parquet", ".npy", ".npz", ".sqlite"),
    *(".zip", ".tar", ".tgz", ".7z", ".zst", ".lzma", ".lz4"),
)


def format_suffix(path: StrPath | None) -> str:
    """.cnf for both f.cnf and f.cnf.xz."""
    return Path(split_suffix(path or "")[0]).suffix.lower()


def format_named_by(path: StrPath | None) -> str | None:
    return FORMAT_BY_SUFFIX.get(format_suffix(path))


def check_suffix(path: StrPath, written: str) -> None:
    """`written` is the format that is to go in the file."""
    suffix = format_suffix(path)
    if suffix in _OF_OTHER_FORMATS or FORMAT_BY_SUFFIX.get(suffix, written) != written:
        fitting = next((each for each, name in FORMAT_BY_SUFFIX.items() if name == written), ".txt")
        advice = " or .jsonl" if written == "json" else ""
        if suffix in _PICTURES and fitting in (".txt", ".json", ".csv"):
            advice += ". For a picture of puzzles, use --picture or `book`"
        raise UsageError(f"{path} would hold the {written} format, which is not {suffix}; end it in {fitting}{advice}")
