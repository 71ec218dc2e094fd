"""Excludes row after row of pasted cells in a real window, saving now and then, until it is killed."""

import sys
import time
from pathlib import Path

from regworkbench.gui.app import application
from regworkbench.gui.driver import Driver
from regworkbench.gui.window import Window

app, (project, save_every) = application(), sys.argv[1:]
driver = Driver(Window())
bench = driver.window.bench
app.clipboard().setText("actual\tpredicted\n" + "".join(f"{n}\t{n + n % 7}\n" for n in range(20_000)))
bench.opening.paste()
driver.settle()
bench.document.project = Path(project)
for row in range(19_000):
    bench.session.toggle(row)
    print("excluded", row + 1, time.time(), flush=True)
    if row % int(save_every) == int(save_every) - 1:
        bench.document.save()
        driver.settle()
        print("saved", row + 1, time.time(), flush=True)
    driver.settle()
    time.sleep(0.005)
