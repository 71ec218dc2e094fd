import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from regworkbench.gui.app import application
from regworkbench.gui.examples import DELIVERIES, SALARIES
from tests.gui.user import User


@pytest.fixture
def start(qtbot):
    """Starts a window. pytest-qt fails the test on any exception inside it."""
    application()
    users = []

    def start():
        users.append(User(qtbot))
        return users[-1]

    yield start
    for user in users:
        user.window.jobs.close()
        user.window.bench.close()
        user.window.deleteLater()
    QApplication.clipboard().clear()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [each.name for each in threading.enumerate() if each.name.startswith("recovery")]


@pytest.fixture
def user(start):
    return start()


@pytest.fixture
def salaries(user):
    user.open(SALARIES.path)
    return user


@pytest.fixture
def deliveries(user):
    user.open(DELIVERIES.path)
    return user
