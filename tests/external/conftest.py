"""Checks against other programs. .ci/run installs those programs and runs these with pytest."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("BIOMAT", ROOT / "target/release/biomat")).resolve()


def biomat(flags, check=True):
    ran = subprocess.run([PROGRAM, *shlex.split(flags)], capture_output=True, text=True)
    assert "panicked" not in ran.stderr
    assert not check or ran.returncode == 0, f"biomat {flags}\n{ran.stderr}"
    return ran


def code_blocks(path, language):
    return [block.split("\n```")[0] for block in Path(path).read_text().split(f"```{language}\n")[1:]]


def skip_loudly(capsys, reason):
    with capsys.disabled():
        print(f"\n{'!' * 30} SKIPPED: {reason} {'!' * 30}")
    pytest.skip(reason)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
