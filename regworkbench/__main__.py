import sys

from regworkbench.cli import main

sys.exit(main())
