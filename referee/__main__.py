"""The `referee` command."""

import io
import os
import sys

_MISSING_DLL = (
    "On an N edition of Windows, add the Media Feature Pack under Settings > Optional features; on Windows Server, "
    "add Media Foundation. On any other, install Microsoft's Visual C++ Redistributable."
)


def _main() -> None:
    # The matrices are tiny, and idle BLAS threads spin. This must be set before numpy is loaded.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # On Windows a pipe or file is cp1252, which lacks QR blocks and many names. Standard error already copes.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        from referee.cli.main import main  # noqa: PLC0415

        main()
    except ImportError as error:
        if "DLL load failed" not in str(error):
            raise
        print(f"{error}\n{_MISSING_DLL}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:  # while the libraries load
        sys.exit(130)


if __name__ == "__main__":
    _main()
