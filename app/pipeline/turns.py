"""The scanner runs in one thread at a time."""

import threading

building = threading.RLock()
