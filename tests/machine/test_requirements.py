"""What the zips install. Each library here is one that the test makes."""

import sys
import zipfile

import pytest
from support import python, run


def install(course, name, version, import_name, *needs):
    metadata = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {need}" for need in needs)]
    folder = f"site-packages/{name.replace('-', '_')}-{version}.dist-info"
    course.write(
        {
            f"{folder}/METADATA": "\n".join(["Metadata-Version: 2.1", *metadata]),
            f"{folder}/RECORD": f"{import_name}/__init__.py,,\n",
            f"site-packages/{import_name}/__init__.py": "TWO = 2\n",
        }
    )
    course.environment["PYTHONPATH"] = course.root / "site-packages"


def test_the_zips_require_each_library_once_with_its_marker(course):
    install(course, "tensor-kit", "2.1+cpu", "tkit", "inner-part<=1", "windows-part; sys_platform == 'win32'")
    install(course, "inner-part", "1", "inner")
    install(course, "plain-kit", "3", "plain", "inner-part")
    course.configure("""libraries = ["tensor-kit==2.1+cpu", "plain", "numpy<9", "old-kit; python_version < '3'"]""")
    course.write({"class/ada/hw.py": "import tkit, plain\ndef double(a):\n    return tkit.TWO * a"})
    assert course.run("build").returncode == 0
    assert course.score() == 10
    handout, gradescope = (zipfile.ZipFile(f"dist/hw/{name}.zip") for name in ("handout", "gradescope"))
    for text in (handout.read("hw/requirements.txt"), gradescope.read("requirements.txt")):
        lines = text.decode().splitlines()
        assert {"tensor-kit==2.1", "plain-kit", 'old-kit; python_version < "3"', "numpy<9,>=1.26"} <= set(lines)
        assert sum("numpy" in line for line in lines) == 1 and not any("-part" in line for line in lines)
    assert {"inner-part==1", "plain-kit==3"} <= set(gradescope.read("versions.txt").decode().split())


@pytest.mark.parametrize(
    ("entry", "told"),
    [("numpy==1.0", "asks for numpy==1.0, but"), ("no-such-kit>=1", "not installed"), ("a b", "neither an import")],
)
def test_a_requirement_that_does_not_hold_here_is_refused(course, entry, told):
    course.configure(f'libraries = ["{entry}"]')
    done = course.run("build")
    assert done.returncode == 1 and "assignment.toml:1: " in done.stderr and told in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_setup_provides_the_python_asked_for_and_stops_if_the_confined_reference_fails(course):
    outside = course.root / "outside.txt"
    course.configure('python = "3.10"')
    on_310 = f"if __import__('sys').version_info < (3, 11): open('{outside}')"
    course.edit("solutions/hw/hw.py", "return", f"{on_310}\n    return")
    if sys.version_info < (3, 11):
        pytest.skip("the reference must pass on the Python that builds it")
    outside.touch()
    assert course.run("build").returncode == 0
    zipfile.ZipFile("dist/hw/gradescope.zip").extractall("image/source")
    # The image's own python3 is one that we do not support.
    path = f"{python('3.9').parent}:{python('3.10').parent}:/usr/bin:/bin"
    done = run("bash", "image/source/setup.sh", env={"AUTOGRADER_ROOT": "image", "PATH": path})
    assert (course.root / "image/venv/lib/python3.10").is_dir(), done.stderr
    assert done.returncode == 1 and "gets 0 of 10 points" in done.stderr and "outside.txt" in done.stderr
