"""This process's memory."""

import os
import resource
import subprocess
import sys


def resting_megabytes():
    size = subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])
    return int(size) * 1024 / 1e6


def peak_megabytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
