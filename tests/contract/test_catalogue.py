import re
from collections import Counter

import polib

from nnviz import RESOURCES, i18n
from tests.messages import messages, untranslated


def test_every_message_is_translated():
    assert not untranslated()


def test_every_translation_is_used():
    assert not i18n.catalogue("pt_BR").keys() - messages().keys()


def test_no_message_is_translated_twice():
    files = (RESOURCES / "locale" / "pt_BR").glob("*.po")
    counts = Counter((entry.msgctxt, entry.msgid) for path in files for entry in polib.pofile(str(path)))
    assert not [key for key, count in counts.items() if count > 1]


def test_translations_keep_their_placeholders():
    for english, portuguese in i18n.catalogue("pt_BR").items():
        assert set(re.findall(r"\{\w*\}", english)) == set(re.findall(r"\{\w*\}", portuguese)), english
