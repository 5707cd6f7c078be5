"""A small file in each format that nnviz opens, written without nnviz."""

import gzip
import zipfile

import numpy as np
import openpyxl
import xlwt
from PIL import Image
from safetensors.numpy import save_file

COLORS = [(200, 30, 160), (20, 180, 40), (240, 200, 10)]  # of the photograph's stripes; in no theme
MARKS = [
    ["frequência", "média", "aprovação"],
    *([row + 0.5, row % 13 + 0.25, "sim" if row > 48 else "não"] for row in range(80)),
]
COUNTS = [
    ["palavra", "contagem"],
    *([f"maçã{letter}", count] for count, letter in enumerate("abcdefghijklmnopqrst", 1)),
]
PROSE = "O avô põe a maçã na mesa. A avó lê à janela. O cão vê a maçã.\n"
VECTORS = {"maçã": [1, 0.5, -2], "pêra": [0.75, 0.5, -1], "avô": [-1, 2, 0.25], "avó": [-1.5, 2, 1]}


def photograph(path):
    stripes = np.array([COLORS], np.uint8).repeat(300, axis=0).repeat(160, axis=1)
    Image.fromarray(stripes).save(path)
    return path


def stripes(picture):
    """The least share of a picture that one of the photograph's colours covers."""
    pixels = np.asarray(picture, int)[..., :3]
    return min((abs(pixels - color).max(axis=2) < 24).mean() for color in COLORS)


def _separated(separator, encoding):
    def write(path, rows):
        lines = [separator.join(str(cell).replace(".", ",") for cell in row) for row in rows]
        path.write_text("\n".join(lines), encoding=encoding)

    return write


def _xlsx(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


def _xls(path, rows):
    sheet = (book := xlwt.Workbook()).add_sheet("notas")
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)


def _ods(path, rows):
    def cell(value):
        kind, key = ("string", "string-value") if isinstance(value, str) else ("float", "value")
        return f'<table:table-cell office:value-type="{kind}" office:{key}="{value}"/>'

    lines = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    sheet = f'<table:table table:name="notas">{lines}</table:table>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{sheet}</office:spreadsheet>")


def _arff(path, rows):
    kinds = ["{sim,não}" if isinstance(cell, str) else "numeric" for cell in rows[1]]
    declared = [f"@attribute {name} {kind}" for name, kind in zip(rows[0], kinds, strict=True)]
    lines = ["@relation notas", *declared, "@data", *(",".join(map(str, row)) for row in rows[1:])]
    path.write_text("\n".join(lines), encoding="utf-8")


def _zip(path, rows):
    _TABLES[".csv"](path, rows)
    content = path.read_bytes()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("notas.csv", content)


def _gzip(path, rows):
    _TABLES[".csv"](path, rows)
    path.write_bytes(gzip.compress(path.read_bytes()))


def _vectors(encode):
    rows = [word.encode() + b" " + encode(vector) + b"\n" for word, vector in VECTORS.items()]
    return b"4 3\n" + b"".join(rows)


_TEXT_VECTORS = _vectors(lambda vector: " ".join(map(str, vector)).encode())
_BINARY_VECTORS = _vectors(lambda vector: np.array(vector, "<f4").tobytes())
# The encodings differ because a frozen copy has to carry each codec.
_TABLES = {
    ".csv": _separated(";", "cp1252"),
    ".tsv": _separated("\t", "utf-8-sig"),
    ".txt": _separated("\t", "utf-16"),
    ".xlsx": _xlsx,
    ".xls": _xls,
    ".ods": _ods,
    ".data": _separated(" ", "utf-8"),
    ".dat": _separated("|", "utf-8"),
    ".arff": _arff,
    ".zip": _zip,
    ".gz": _gzip,
}
_CONTENTS = {
    ".txt": (10 * PROSE).encode("cp1252"),
    ".text": (10 * PROSE).encode("utf-16"),
    ".md": (10 * PROSE).encode(),
    ".vec": _TEXT_VECTORS,
    ".w2v": _TEXT_VECTORS,
    ".bin": _BINARY_VECTORS,
    ".gz": gzip.compress(_BINARY_VECTORS),
}


def images_file(path):
    """A picture of a bar, or a table of 4 × 4 images with a bar in one of two places."""
    if path.suffix in _TABLES:
        rows = ([k % 2, *((200.5 + k) * (pixel % 4 == 1 + k % 2) for pixel in range(16))] for k in range(40))
        _TABLES[path.suffix](path, [["classe", *(f"p{pixel}" for pixel in range(16))], *rows])
    else:
        Image.fromarray(np.pad(np.full((40, 6), 255, np.uint8), 20)).save(path)
    return path


def data_file(path, trains_on_tables):
    """A table of marks for a panel that trains on tables. For the others: a text, vectors or word counts."""
    assert path.suffix in _TABLES | _CONTENTS, f"samples.py cannot write a {path.suffix} file"
    if trains_on_tables or path.suffix not in _CONTENTS:
        _TABLES[path.suffix](path, MARKS if trains_on_tables else COUNTS)
    else:
        path.write_bytes(_CONTENTS[path.suffix])
    return path


def vector_table(path):
    """Our own CSV of vectors, or Embedding Projector's numbers with their words beside them."""
    if path.suffix == ".csv":
        _TABLES[".csv"](path, [("word", "v1", "v2", "v3"), *((word, *row) for word, row in VECTORS.items())])
        return path
    path.with_name("meta.tsv").write_text("\n".join(VECTORS), encoding="utf-8")
    table = np.array(list(VECTORS.values()), "<f4")
    if path.suffix == ".bytes":
        table.tofile(path)
    else:
        np.savetxt(path, table, delimiter="\t")
    return path


def network_file(path):
    """One neuron with two inputs, in a file that states its activation."""
    arrays = {"0.weight": np.array([[0.5, -2.0]]), "0.bias": np.array([0.25])}
    if path.suffix == ".safetensors":
        save_file(arrays, path, {"activations": "tanh"})
    elif path.suffix == ".npz":
        np.savez_compressed(path, activations=["tanh"], **arrays)
    else:
        rows = ["1,weight,1,1,0.5", "1,weight,1,2,-2", "1,bias,1,,0.25", "1,activation,,,,tanh"]
        path.write_text("\n".join(["layer,kind,neuron,input,value,name", *rows]))
    return path
