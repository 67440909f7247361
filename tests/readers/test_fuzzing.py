import re
import subprocess
import sys
from pathlib import Path


def test_any_input_gives_data_or_a_message():
    """In a process of its own, which sets the caps on time and memory."""
    command = [sys.executable, Path(__file__).with_name("fuzzing.py"), "10", "0"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    counts = re.fullmatch(r"(\d+) read, (\d+) refused, 0 crashed\n", report)
    assert counts, report
    assert min(map(int, counts.groups())) > 500
