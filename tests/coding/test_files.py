import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from nerkit import NerkitError
from nerkit.coding.documents import CodedMention
from nerkit_tools.cli import main
from nerkit_tools.coding import sample
from nerkit_tools.coding.columns import Layout
from nerkit_tools.coding.corpus import read_coded
from nerkit_tools.coding.labels import read_code_list, read_labels, read_predictions
from nerkit_tools.coding.scoring import score_files
from nerkit_tools.history import History

MODEL = Path(__file__).parent / "fixtures" / "linear-1"


@pytest.fixture(autouse=True)
def _in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content.encode(encoding))
    return name


def nerkit(line, code=0):
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


@pytest.mark.parametrize(
    "content",
    [
        "d1\tA\nd1\tB\nd2\tA",
        "file\tcode\nd1\tA\nd1\tB\nd2\tA\nd1\tA\n",
        "informe\tdiagnóstico\nd1\tA\nd1\tB\nd2\tA\n",
        '\ufeff"code","Document ID"\r\n"A","d1.txt"\r\n\r\n B , d1\r\nA,d2\r\n,\r\n',
        "sep=;\nCodes of May\n\nfile;code;note\nd1;A;x\nd1;B\nd2;A;;\n",
        "file\tcode\nd1\tA; B\n\ufefffile\tcode\nd2\tA\n",
        "# exported in May\nd1\tA\nd1\tB\nd2\tA\nThe end\n",
        "d1,A|B\nd2,A\n",
        "doc,labels\nd1,\"['A', 'B']\"\nd2,['A']\n",
        "doc,label 1,label 2\nd1,A,B\nd2,A,\n",
    ],
)
def test_labels_as_people_save_them(content):
    assert read_labels(write("labels.tsv", content)) == {"d1": ["A", "B"], "d2": ["A"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("d1 A\nd2 B\n", "line 1: expected DOCUMENT<tab>CODE"),
        ("d1\tA\nd2\tB\tC\n", "line 2: expected DOCUMENT<tab>CODE"),
        ("file,code\nd1,A,B\n", "line 2: 3 cells under 2 headings"),
        ("file,code\nd1,A\n,B\n", "line 3: the document's name is missing"),
        ('file,code\nd1,"A\nd2,B\n', "line 2: a quoted cell is broken"),
        ("d1\tA, B\nd2\tA\n", "line 1: 'A, B' may be one code or several"),
        ("d1\tA\nd2\tB A\nd3\tB\n", "line 2: .* --separator ' '"),
        ("id,law,code\n1,d1,A\n", "choose with --id-column"),
    ],
)
def test_doubtful_labels_are_refused_with_the_cause(content, message):
    with pytest.raises(NerkitError, match=f"labels.tsv: .*{message}"):
        read_labels(write("labels.tsv", content))


def test_commas_in_codes():
    assert read_labels(write("a", "d1\tΦόροι, τέλη\nd2\tΥγεία\n"))["d1"] == ["Φόροι, τέλη"]
    assert read_labels(write("a", "d1\tA, B\nd2\tA\n"), Layout(separator=","))["d1"] == ["A", "B"]


def test_predictions_and_code_lists():
    assert read_predictions(write("a", "d1\tA\t0,5\nd1\tB\t0.25\nd1\tA\t0.1\n")) == {
        "d1": {"A": 0.5, "B": 0.25}
    }
    with pytest.raises(NerkitError, match="line 1: expected a score, got 'B'"):
        read_predictions(write("a", "d1\tA\tB\n"))
    listed = 'A\t"Big" cell, NOS\tbig\nB\nA\tlarge\n'
    expected = {"A": ('"Big" cell, NOS', "big", "large"), "B": ()}
    assert read_code_list(write("a", listed)) == expected
    assert read_code_list(write("a", "code\tdescription\n" + listed)) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1253"])
def test_a_laws_articles_are_one_document(encoding):
    content = Path(sample.__file__).with_name("new.csv").read_text("utf-8")
    documents = read_coded(write("laws.csv", content, encoding))
    assert len(documents) == 12
    assert documents[9].codes == {"Μεταφορές", "Εργασία"}
    assert "δρομολόγιο.\n\nΟ χρόνος" in documents[9].text


def test_named_columns_and_a_row_for_each_code():
    write("a.csv", "n,act,title,words,kind\n1,x,T,one,A\n2,y,U,two,\n3,x,T,one,B\n")
    found = read_coded("a.csv", layout=Layout("act", ["title", "words"], ["kind"]))
    assert [(d.id, d.text, d.codes) for d in found] == [
        ("x", "T\none", {"A", "B"}),
        ("y", "U\ntwo", set()),
    ]
    with pytest.raises(NerkitError, match="--text-column"):
        read_coded("a.csv")


def test_folders_labels_and_mentions(caplog):
    for name in ("one/a", "one/b", "one/c", "one/._a", "two/d", "two/e", "two/f"):
        write(f"{name}.txt", "un tumor")
    note = "T1\tM 3 8\ttumor\n#1\tAnnotatorNotes T1\t{}\n"
    write("one/a.ann", note.format("X") + "#2\tAnnotatorNotes T1\tcheck this\n")
    write("one/b.ann", "")
    write("one/c.ann", note.format("X"))
    write("one.tsv", "file\tcode\na\tX\ngone\tX\n")
    write("two.tsv", "d\tY\ne\t\na\tZ\n")
    found = {
        d.id: (d.codes, d.mentions) for d in read_coded(["one", "two"], ["one.tsv", "two.tsv"])
    }
    assert found == {
        "a": ({"X", "Z"}, (CodedMention(3, 8, "X"),)),
        "b": (set(), ()),
        "d": ({"Y"}, None),
        "e": (set(), None),
    }
    assert "no text: 1, such as 'gone'" in caplog.text and "no labels: 2" in caplog.text
    assert [d.codes for d in read_coded("one", code_list={"X": ()})] == [{"X"}, set(), {"X"}]
    with pytest.raises(NerkitError, match="two: none of its texts has codes; add its --labels"):
        read_coded(["one", "two"], "one.tsv")
    with pytest.raises(NerkitError, match=r"one\.tsv: none of its documents"):
        read_coded("two", "one.tsv")
    write("two/a.txt", "otro")
    with pytest.raises(NerkitError, match="the one name 'a'"):
        read_coded(["one", "two"], "one.tsv")


def test_scoring_goes_by_the_gold_documents(caplog):
    write("gold", "file\tcode\nd1\tA\nd2\tB\nd3\t\n")
    figures = score_files("gold", write("found", "d1\tx\nd1\ta\nd3\tA\nd9\tA\n"))
    assert (figures["map"], figures["micro_recall"]) == (0.25, 0.5)
    assert figures["micro_precision"] == pytest.approx(1 / 3)
    assert "nothing found: 1, such as 'd2'" in caplog.text and "lacks them: 1" in caplog.text
    assert score_files("gold", "found", codes=write("valid", "A\nB\n"), exclude=["b"])["map"] == 1
    assert score_files("gold", "found", top=1)["map"] == 0
    assert score_files("gold", write("found", ""))["map"] == 0
    with pytest.raises(NerkitError, match="none of its documents"):
        score_files("gold", write("found", "e1\tA\n"))


def test_train_predict_score_and_the_history():
    nerkit("codes sample -o laws")
    trained = json.loads(nerkit("codes train laws/laws.csv -o coder --json").stdout)
    nerkit("codes predict coder laws/new.csv -o ranked.tsv --evidence why.jsonl")
    nerkit("codes predict coder laws/new.csv -o set.tsv --set --scores")
    assert Path("ranked.tsv").read_text("utf-8").startswith("law-33\tΦορολογία\n")
    why = json.loads(Path("why.jsonl").read_text("utf-8").splitlines()[10])
    assert {each["code"]: each["passage"] for each in why["codes"]}["Γεωργία"].startswith("Οι κτην")
    ranked, cut = (
        json.loads(nerkit(f"codes score laws/new.csv {name}.tsv --json").stdout)
        for name in ("ranked", "set")
    )
    assert ranked["map"] > 0.9 and cut["micro_f1"] > 0.7 > ranked["micro_f1"]
    line = "codes compare laws/laws.csv --test laws/new.csv --model linear --model knn --json"
    rows = {(row["model"], row["strategy"]): row for row in json.loads(nerkit(line).stdout)}
    assert set(rows) == {("linear", "one-vs-rest"), ("linear", "powerset"), ("knn", None)}
    own = rows["linear", "one-vs-rest"]
    assert (own["map"], own["micro_f1"]) == (ranked["map"], cut["micro_f1"])
    runs = History().runs("codes")
    assert len(runs) == 4 and runs[0].details["figures"] == trained["held_out"]
    assert f"{100 * own['map']:.1f}" in nerkit("runs").stdout


def test_a_history_of_format_1_takes_a_coding_run():
    Path(".nerkit").mkdir()
    shutil.copy(Path(__file__).parents[1] / "fixtures/history-1.sqlite", ".nerkit/history.sqlite")
    before = History().runs()
    nerkit("codes sample -o laws")
    assert "on 32 held-out" in nerkit("codes compare laws/laws.csv --model knn --folds 3").stdout
    assert History().runs()[:-1] == before and History().runs()[-1].label == "knn"


def test_nothing_of_the_users_is_overwritten():
    nerkit("codes sample -o laws")
    shutil.copytree(MODEL, "coder")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    for line, message in {
        "codes predict coder laws/new.csv -o laws/new.csv": "among the inputs",
        "codes predict coder laws/new.csv -o coder/coder.json": "among the inputs",
        "codes predict coder laws/new.csv -o a --evidence a": "cannot hold both",
        "codes predict laws laws/new.csv -o a": "not a coding model",
        "codes train laws/laws.csv -o laws": "is not a coding model",
        "codes train laws/laws.csv -o coder --window 50": "must be less than",
    }.items():
        assert message in nerkit(line, 1).stderr
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before
    Path("coder/parts/classifier.npz").write_bytes(b"")
    assert "damaged" in nerkit("codes predict coder laws/new.csv -o a", 1).stderr
