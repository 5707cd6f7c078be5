"""Naming the files that people open by mistake for a text or for word vectors."""

import codecs
import re

from nnviz.formats.errors import InputError
from nnviz.i18n import _

_SIGNATURES = {
    rb"%PDF-": "PDF",
    rb"PK\x03\x04": "ZIP (.zip, .docx, .odt, .epub, .xlsx)",
    rb"\xd0\xcf\x11\xe0": "Office (.doc, .xls)",
    rb"\{\\rtf": "RTF",
    rb"(?is)(\xef\xbb\xbf)?(?>\s|<\?xml.*?>|<!--.*?-->)*+<(!doctype\s+html|html|head>|body\b)": "HTML",
    rb"\x1f\x8b": "gzip",
    rb"BZh\d1AY": "bzip2",
    rb"\x89PNG": "PNG",
    rb"\xff\xd8\xff": "JPEG",
    rb"\x93NUMPY": "NumPy",
    rb"\x80[\x02-\x05]": "pickle (gensim .model, .kv)",
}
CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def foreign_kind(head: bytes) -> str | None:
    """The name of the format that starts with these bytes, if it is a well-known one."""
    return next((kind for signature, kind in _SIGNATURES.items() if re.match(signature, head)), None)


def require_plain_text(data: bytes, name: str) -> None:
    head = data[:8192]
    if kind := foreign_kind(head):
        message = _("{name} is in {kind} format. Save its text as a plain text file (.txt).")
        raise InputError(message.format(name=name, kind=kind))
    # Old books have a stray control byte here and there, and half of UTF-16 is zeros.
    if len(CONTROL_BYTE.findall(head)) > len(head) / 50 and not head.startswith(UTF16_MARKS):
        raise InputError(
            _("{name} holds binary data. Open a plain text file (.txt), saved as UTF-8.").format(name=name)
        )
