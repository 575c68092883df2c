"""A job that leaves files of each kind, and what must come back of them."""

CODE = {"kept.txt": "as it was", "notes.txt": "before", "helper.py": ""}
WRITES_FILES = (
    "mkdir outputs && echo best >outputs/best.json && echo after >notes.txt "
    "&& cp /etc/passwd 'a b#%.txt' && touch -r /etc/passwd 'a b#%.txt' "
    "&& seq 400000 >outputs/weights && ln -s /etc/passwd link && python -S -c 'import helper'"
)


def write_code(folder):
    folder.mkdir(exist_ok=True)
    for name, text in CODE.items():
        (folder / name).write_text(text)
    return folder


def files_in(folder):
    return {str(file.relative_to(folder)): file.read_text() for file in folder.rglob("*") if file.is_file()}


def check_outputs(folder):
    files = files_in(folder)
    assert set(files) - {"helio.log"} == {"outputs/best.json", "outputs/weights", "notes.txt", "a b#%.txt"}
    assert (files["outputs/best.json"], files["notes.txt"]) == ("best\n", "after\n")
    assert files["outputs/weights"].split() == [str(number) for number in range(1, 400001)]
