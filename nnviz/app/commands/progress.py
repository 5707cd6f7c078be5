"""A job's progress on the terminal."""

from contextlib import closing

from tqdm import tqdm

from nnviz.app.jobs.work import T, Work, advanced


def watched(job: Work[T], total: int, **look: object) -> T:
    """The job's result. Its bar counts to `total`, and `look` has tqdm's options."""
    with closing(job), tqdm(total=total, disable=None, **look) as bar:
        while True:
            progress, result = advanced(job, 0.1)
            bar.update(max(0, int(total * progress) - bar.n))
            if result is not None:
                return result
