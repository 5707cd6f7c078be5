"""The published models that nnviz offers, and `download`, which is its only use of the network.

They are kept in huggingface_hub's usual cache, so a model that another program fetched is found too.
"""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from nnviz.formats.errors import InputError
from nnviz.formats.files import MEGABYTE, cause_of
from nnviz.formats.pretrained import FILES
from nnviz.formats.weights import CONFIG, Kind
from nnviz.i18n import N_, _, integer


class Published(NamedTuple):
    name: str  # on the hub
    kind: Kind
    megabytes: int  # of its three files
    licence: str
    label: str

    @property
    def short_name(self) -> str:
        return self.name.partition("/")[2]

    def terms(self) -> str:
        """What the user is told before a download."""
        text = _("{name} is a download of {size} MB from Hugging Face, under the {licence} licence.")
        return text.format(name=self.short_name, size=integer(self.megabytes), licence=self.licence)


MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
DISTILGPT2 = "distilbert/distilgpt2"
PUBLISHED = {
    model.name: model
    for model in (
        Published(MULTILINGUAL, "bert", 480, "Apache-2.0", N_("MiniLM, multilingual")),
        Published(ENGLISH, "bert", 91, "Apache-2.0", N_("MiniLM, English only")),
        Published(DISTILGPT2, "gpt2", 354, "Apache-2.0", N_("distilgpt2, English only")),
    )
}


def published(name: str) -> Published:
    """By its name, with or without the publisher's."""
    for model in PUBLISHED.values():
        if name.casefold() in (model.name.casefold(), model.short_name.casefold()):
            return model
    names = ", ".join(model.short_name for model in PUBLISHED.values())
    message = _("There is no model “{name}” to download. The models are: {names}.")
    raise InputError(message.format(name=name[:100], names=names))


def _place(name: str) -> Path:
    """The cache's layout is documented, and the library's own look-up takes a quarter second to import."""
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE) / f"models--{name.replace('/', '--')}"


def downloaded(name: str) -> Path | None:
    """The folder of a published model, if all of it is on this computer. It never asks the network."""
    with suppress(OSError, ValueError):
        place = _place(name)
        folder = place / "snapshots" / (place / "refs" / "main").read_text(encoding="ascii").strip()
        if all((folder / file).is_file() for file in FILES):
            return folder
    return None


@contextmanager
def tidily(name: str) -> Iterator[None]:
    """Around a download whose process may be killed, and so leave half a file behind."""
    blobs = _place(name) / "blobs"
    others = set(blobs.glob("*.incomplete"))
    try:
        yield
    finally:
        for path in set(blobs.glob("*.incomplete")) - others:
            with suppress(OSError):
                path.unlink()


def download(name: str, report: Callable[[float], object]) -> Path:
    """Fetches the three files, anew if all are here, and reports the share that is done.

    It blocks, and it sets the library's options, so it belongs in a process of its own.
    """
    # Xet is a second client, with servers and reports of its own. Plain HTTPS serves the same files.
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_XET="1")
    os.environ["HF_HUB_DISABLE_SYMLINKS"] = "1"  # Wine says that it has made a link, and makes none
    logging.disable()
    import httpx2
    from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_download, hf_hub_url
    from tqdm import tqdm

    constants.DOWNLOAD_CHUNK_SIZE = MEGABYTE  # so that the bar moves on a slow line too
    model, again, received = PUBLISHED[name], downloaded(name) is not None, 0.0

    class Progress(tqdm):  # type: ignore[misc]
        def __init__(self, **options: object) -> None:
            super().__init__(disable=True)

        def update(self, count: float = 1) -> None:
            nonlocal received
            received += count
            report(min(received / (model.megabytes * MEGABYTE), 1))

    Progress.set_lock(threading.RLock())  # its own is a semaphore, which a killed process would leave behind
    try:
        # Offline, this fails at once, where a download would go on trying.
        get_hf_file_metadata(hf_hub_url(name, CONFIG), token=False)
        for file in FILES:
            path = hf_hub_download(name, file, token=False, force_download=again, tqdm_class=Progress)
    except errors.HfHubHTTPError as error:
        message = _("The server refused to send {name} (error {code}). Try again later.")
        raise InputError(message.format(name=model.short_name, code=error.response.status_code)) from None
    except (httpx2.HTTPError, OSError, ValueError) as error:
        if isinstance(error, OSError) and error.errno:
            message = _("Cannot keep the model in {folder}: {cause}.")
            raise InputError(message.format(folder=constants.HF_HUB_CACHE, cause=cause_of(error))) from None
        message = _("Cannot reach Hugging Face. Check your internet connection, and try again.")
        raise InputError(message) from None
    return Path(path).parent
