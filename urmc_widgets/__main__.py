"""`python -m urmc_widgets` is the `urmc` command."""

import sys

from .cli import main

if __name__ == "__main__":
    sys.exit(main())
