"""`python -m battleboardz` is `bbz`."""

from battleboardz.cli import main

main()
