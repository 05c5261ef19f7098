"""The `referee` command."""

import os


def _main() -> None:
    # The matrices are tiny, and idle BLAS threads spin. This must be set before numpy is loaded.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from referee.cli.main import main  # noqa: PLC0415

    main()


if __name__ == "__main__":
    _main()
