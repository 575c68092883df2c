"""Makes a virtual environment that adds some requirements to what this Python has."""

import sys

# The current folder is the user's project, whose files must not shadow standard modules.
sys.path = [entry for entry in sys.path if entry]

import importlib.util  # noqa: E402
import site  # noqa: E402
import subprocess  # noqa: E402
import venv  # noqa: E402
from pathlib import Path  # noqa: E402


def main() -> None:
    folder = Path(sys.argv[1])
    venv.create(folder, symlinks=True, with_pip=importlib.util.find_spec("pip") is None)
    packages = next(folder.glob("lib/*/site-packages"))
    inherited = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    lines = [f"import site; site.addsitedir({path!r})\n" for path in inherited + site.getsitepackages()]
    (packages / "inherited.pth").write_text("".join(lines))
    (folder / "packages").symlink_to(packages)
    requirements = folder / "requirements.txt"
    requirements.write_text("\n".join(sys.argv[2:]), encoding="utf-8")
    pip = [str(folder / "bin/python"), "-m", "pip", "install", "--disable-pip-version-check"]
    sys.exit(subprocess.call([*pip, "-r", str(requirements)], cwd=folder))


if __name__ == "__main__":
    main()
