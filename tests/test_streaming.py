import json

import apache_beam as beam
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.testing.test_stream import TestStream as Events
from apache_beam.transforms.trigger import AccumulationMode, AfterCount, AfterWatermark
from apache_beam.transforms.window import FixedWindows, IntervalWindow, Sessions, TimestampedValue

import supergram
from pipeline.jobs.streaming_job import Stream, build_streaming_job
from supergram.model.errors import UsageError
from supergram.model.folder_names import window_name
from supergram.model.rejection import Rejection
from supergram.model.settings import Fields
from supergram.plan.arrivals import pack_arrivals
from supergram.plan.job import Job
from supergram.plan.options import settings_from
from supergram.plan.scratch import Scratch
from supergram.reading.document import Document
from supergram.store.window_folders import WindowWriter
from tests.conftest import SAMPLE
from tests.tables import assert_same_tables, rows
from transforms import ExtractTerms, WatchFiles, WindowDocuments, WriteWindows
from transforms.endless_sources import from_message
from transforms.panes import Pane
from transforms.streaming import extract_pane
from transforms.windowing import TooLate
from transforms.writing import result_folder

FIRST, SECOND = "19700101T000000Z", "19700101T000100Z"
KAFKA = "kafka://127.0.0.1:9092/acts"
SEEN = []
QUICK = {"language": "en", "method": "cps2"}  # The graph with the fewest passes.


def act(name, text=""):
    return Document(
        text or f"The competent authority shall publish the annual report on {name}.", name, "feed"
    )


def events(*steps):
    """A number is the watermark, and a pair is a time with a document or its name."""
    stream = Events()
    for step in steps:
        if isinstance(step, int):
            stream.advance_watermark_to(step)
        else:
            time, item = step
            stream.add_elements([TimestampedValue(act(item) if isinstance(item, str) else item, time)])
    return stream.advance_watermark_to_infinity()


def new_pipeline():
    return beam.Pipeline("BundleBasedDirectRunner", PipelineOptions([], streaming=True))


def note(element, kind, window=beam.DoFn.WindowParam):
    from tests.test_streaming import SEEN  # The list itself, and not a pickled copy.

    SEEN.append((kind, window, element))


def run(*steps, **windows):
    """The documents of each window's panes, and those that were too late."""
    SEEN.clear()
    with new_pipeline() as pipeline:
        windowed, late = pipeline | events(*steps) | WindowDocuments(60, **windows)
        (windowed | ExtractTerms(**QUICK))["documents"] | "Panes" >> beam.Map(note, "pane")
        late | "Late" >> beam.Map(note, "late")
    panes = {}
    for kind, window, chunk in SEEN:
        if kind == "pane":
            own, names = panes.setdefault(int(window.start), []), "".join(sorted(chunk["id"].to_pylist()))
            own += [names] * (names not in own)  # A runner may repeat a pane.
    return panes, [(late.document.id, late.reason) for kind, _, late in SEEN if kind == "late"]


def write(out, *steps, **options):
    with new_pipeline() as pipeline:
        (
            pipeline
            | events(*steps)
            | WindowDocuments(60, allowed_lateness=30)
            | WriteWindows(out, **QUICK | options)
        )


def ids(folder):
    return sorted(supergram.load(folder).documents["id"].to_pylist())


def test_documents_on_time():
    assert run((0, "a"), 30, (59, "b"), (60, "c"), 60) == ({0: ["ab"], 60: ["c"]}, [])


def test_a_late_document_updates_its_window():
    assert run((1, "a"), 70, (2, "b"), 89, (3, "c"), allowed_lateness=30) == ({0: ["a", "ab", "abc"]}, [])


def test_a_late_document_may_be_the_first_of_its_window():
    assert run(70, (2, "b"), allowed_lateness=30) == ({0: ["b"]}, [])


@pytest.mark.parametrize(("lateness", "watermark"), [(0, 60), (0, 61), (30, 90), (30, 91), (30, 10**9)])
def test_too_late(lateness, watermark):
    assert run((1, "a"), watermark, (2, "b"), allowed_lateness=lateness) == (
        {0: ["a"]},
        [("b", f"too late for the window from {FIRST}")],
    )


def test_too_late_for_a_window_that_had_no_other_document():
    assert run(200, (61, "a"), (201, "b"), allowed_lateness=30) == (
        {180: ["b"]},
        [("a", f"too late for the window from {SECOND}")],
    )


def test_sliding_windows():
    assert run((40, "a"), (70, "b"), 80, (45, "c"), period=30, allowed_lateness=10) == (
        {0: ["a"], 30: ["abc"], 60: ["b"]},
        [("c", f"too late for the window from {FIRST}")],
    )


@pytest.mark.parametrize("scope", ["corpus", "document"])
def test_a_bounded_window_has_the_terms_of_the_library(scope, monkeypatch):
    monkeypatch.setattr("transforms.streaming.Loop", None)  # It must not be left to one worker.
    text = SAMPLE.read_text()
    SEEN.clear()
    with beam.Pipeline("FnApiRunner", PipelineOptions([])) as pipeline:
        texts = (
            pipeline
            | beam.Create([text])
            | beam.Map(TimestampedValue, 61)
            | beam.WindowInto(FixedWindows(60))
        )
        (texts | ExtractTerms(scope=scope))["terms"] | beam.Map(note, "terms")
    ((_, window, terms),) = SEEN
    assert window == IntervalWindow(60, 120)
    expected = supergram.extract(text, scope=scope).terms["term"].to_pylist()
    assert expected
    assert sorted(terms["term"].to_pylist()) == sorted(expected)


def test_sessions_merge():
    SEEN.clear()
    with new_pipeline() as pipeline:
        sessions = pipeline | events((1, "a"), (8, "b"), (30, "c")) | beam.WindowInto(Sessions(10))
        (sessions | ExtractTerms(**QUICK))["documents"] | beam.Map(note, "pane")
    assert {window: sorted(chunk["id"].to_pylist()) for _, window, chunk in SEEN} == {
        IntervalWindow(1, 18): ["a", "b"],
        IntervalWindow(30, 40): ["c"],
    }


def test_the_graph_is_built_without_warnings(tmp_path, caplog):
    pipeline = new_pipeline()
    windowed, late = pipeline | WatchFiles(str(tmp_path)) | WindowDocuments(60, allowed_lateness=30)
    tables = windowed | ExtractTerms()
    (windowed, late) | WriteWindows(tmp_path / "out")
    pipeline.to_runner_api()
    assert (caplog.messages, tables["terms"].element_type, late.element_type) == ([], pa.Table, TooLate)


def test_windows_that_would_be_partial_are_refused():
    with pytest.raises(UsageError, match="never ends"):
        new_pipeline() | events() | ExtractTerms()
    discarding = beam.WindowInto(
        FixedWindows(60), AfterWatermark(early=AfterCount(1)), AccumulationMode.DISCARDING
    )
    with pytest.raises(UsageError, match="part of a window"):
        new_pipeline() | events() | discarding | ExtractTerms()
    with pytest.raises(UsageError, match="between two windows"):
        WindowDocuments(60, 61)


def test_windows_and_late_documents_are_written_and_folded(tmp_path, command):
    out, bad = tmp_path / "out", Rejection("feed", "it is empty.")
    write(out, (1, "a"), (61, "b"), 70, (2, "c"), 100, (3, "d"), (121, bad))
    assert {window.name: ids(window) for window in (out / "windows").iterdir()} == {
        FIRST: ["a", "c"],
        SECOND: ["b"],
    }
    assert pq.read_table(out / "late", columns=["id", "source", "text", "reason"]).to_pylist() == [
        {
            "id": "d",
            "source": "feed",
            "text": act("d").text,
            "reason": f"too late for the window from {FIRST}",
        }
    ]
    assert pq.read_table(out / "unread").to_pylist() == [bad._asdict()]
    assert not (out / "run.json").exists()
    assert command("update", "-o", out)[0] == 0
    assert ids(out) == ["a", "b", "c"]
    assert "Nothing new" in command("update", "-o", out)[2]
    assert command("update", out / "late", "-o", out)[0] == 0
    assert ids(out) == ["a", "b", "c", "d"]


def write_pane(out, start, *documents):
    """As one worker writes a pane that is not on time."""
    (folder := result_folder(str(out))).claim()
    job = Job(settings_from(language="en", batch_size=1), Scratch())
    pane = Pane(None, list(pack_arrivals(enumerate(documents), job)), None)
    WindowWriter(folder, "job").write(window_name(start), extract_pane(pane, job), job.settings, len(pane))


def texts(folder):
    return supergram.load(folder).documents["text"].to_pylist()


def test_a_late_pane_is_folded_once_and_an_earlier_one_changes_nothing(tmp_path, command):
    out, pane = tmp_path / "out", [act("a"), act("b"), act("c")]
    for size, expected in ((2, ["a", "b"]), (3, ["a", "b", "c"]), (1, ["a", "b", "c"])):
        write_pane(out, 0, *pane[:size])
        status, _, messages = command("update", "-o", out)
        assert (status, "Nothing new" in messages) == (0, size == 1)
        assert ids(out) == ids(out / "windows" / FIRST) == expected
        assert not len(supergram.load(out).set_aside)


def test_a_text_in_pieces_is_replaced_whole(tmp_path, monkeypatch):
    monkeypatch.setattr("supergram.corpus.parts.PART_BYTES", 4000)
    monkeypatch.setattr("supergram.corpus.parts.PIECE_CHARACTERS", 1000)
    text = SAMPLE.read_text()
    write_pane(tmp_path, 0, act("a", text[:9000]), act("b"), act("a", text[:6000]))
    pieces = texts(tmp_path / "windows" / FIRST)
    assert (len(pieces) > 3, "".join(pieces)) == (True, text[:6000] + act("b").text)


def test_rejections_are_folded_and_stand_until_their_file_is_read_again(tmp_path, command):
    def rejected_after(start, *items):
        write_pane(tmp_path, start, *items)
        assert command("update", "-o", tmp_path)[0] == 0
        return rows(supergram.load(tmp_path).rejected, "source", "reason")

    empty, first, second = (
        Rejection("/in/a.txt", "it is empty."),
        Rejection(KAFKA, "1"),
        Rejection(KAFKA, "2"),
    )
    passing, mended = (
        Rejection("feed", "it cannot be read: I/O error."),
        Document("Text.", "a.txt", "/in/a.txt"),
    )
    assert rejected_after(0, act("a"), passing, first) == [first]
    assert rejected_after(60, empty) == [empty, first]
    assert rejected_after(120, act("b"), second) == [empty, first, second]
    assert rejected_after(180, mended) == [first, second]
    assert "Nothing new" in command("update", "-o", tmp_path)[2]


def test_a_late_pane_does_not_undo_a_later_window(tmp_path, command):
    write_pane(tmp_path, 0, act("a", "The old text."))
    write_pane(tmp_path, 60, act("a", "The new text."))
    assert command("update", "-o", tmp_path)[0] == 0
    write_pane(tmp_path, 0, act("a", "The old text."), act("b", "Another text."))
    assert command("update", "-o", tmp_path)[0] == 0
    assert texts(tmp_path) == ["The new text.", "Another text."]


@pytest.mark.parametrize("watermark", [0, 70])
def test_an_error_page_does_not_replace_an_act(tmp_path, watermark):
    write(tmp_path, watermark, (1, "a"), (2, act("a", "Not found")))
    window = supergram.load(tmp_path / "windows" / FIRST)
    assert texts(tmp_path / "windows" / FIRST) == [act("a").text]
    assert window.rejected["reason"][0].as_py().startswith("a now has 9 characters, under a fifth of the 61")


@pytest.mark.parametrize("same_window", [True, False])
def test_files_that_change_fold_to_the_tables_of_extract(tmp_path, command, same_window):
    (inbox := tmp_path / "in").mkdir()
    lines, steps = [line for line in SAMPLE.read_text().splitlines() if len(line) > 80], []
    for time, first, last in ((1, 5, 15), (2 if same_window else 61, 0, 20)):
        (inbox / "act.txt").write_text("\n".join(lines[first:last]))
        records = (json.dumps({"text": line}) for line in [*lines[first:last], lines[7]])
        (inbox / "rows.jsonl").write_text("\n".join(records))
        steps += [(time, document) for document in supergram.read(inbox)]
    write(tmp_path / "out", *steps)
    assert command("update", "-o", tmp_path / "out", "--language", "en")[0] == 0
    assert_same_tables(
        supergram.load(tmp_path / "out"), supergram.extract(supergram.read(inbox), language="en")
    )


def test_a_window_s_scratch_goes_when_it_expires(tmp_path):
    def note_scratch(_):
        (tmp_path / "seen").write_text(" ".join(path.name for path in tmp_path.glob("out/scratch/*/*")))

    with new_pipeline() as pipeline:
        documents = pipeline | events((1, "a"), (61, "b"), 100, 101, (102, "c"))
        documents | WindowDocuments(60, allowed_lateness=30) | WriteWindows(tmp_path / "out", **QUICK)
        documents | beam.Map(note_scratch)
    assert (tmp_path / "seen").read_text() == "120000000"
    assert not list(tmp_path.glob("out/scratch/*/*"))


def test_an_amendment_replaces_and_another_job_writes_beside(tmp_path):
    write(tmp_path, (2, act("a", "The new text.")), (1, "a"))
    write(tmp_path, (3, "b"))
    assert supergram.load(tmp_path / "windows" / FIRST).documents["text"].to_pylist() == ["The new text."]
    assert ids(tmp_path / "windows" / f"{FIRST}-2") == ["b"]


def test_messages():
    assert from_message(b'{"id": 7, "body": "Hi"}', KAFKA, Fields("body")) == Document("Hi", "7", KAFKA)
    assert len({from_message(b'{"text": "%d"}' % n, KAFKA, Fields()).id for n in (1, 2)}) == 2


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (b"{", "not valid JSON"),
        (b"\xff", "not valid JSON"),
        (None, "not valid JSON"),
        (b"[]", "not a JSON object"),
        (b'{"a": 1}', 'no field "text"'),
    ],
)
def test_a_bad_message_is_a_rejection(message, reason):
    assert reason in from_message(message, KAFKA, Fields()).reason


def steps_of(stream, out):
    pipeline = new_pipeline()
    build_streaming_job(pipeline, stream, str(out), {})
    return " ".join(step.unique_name for step in pipeline.to_runner_api().components.transforms.values())


def test_the_graph_for_files(tmp_path):
    steps = steps_of(Stream(str(tmp_path), None, 60, 30, 10), tmp_path / "out")
    assert "WatchFiles/Read" in steps
    assert "WriteWindows/WriteLate" in steps


@pytest.mark.parametrize(
    ("ending", "policy"),
    [("", "ProcessingTime"), ("?time=CreateTime", "CreateTime"), ("?time=LogAppendTime", "LogAppendTime")],
)
def test_the_graph_for_kafka(tmp_path, monkeypatch, ending, policy):
    calls = []

    def read(config, topics, **options):
        calls.append(
            (config["bootstrap.servers"], topics, options["expansion_service"], options["timestamp_policy"])
        )
        return beam.Create([(b"", b"{}")])

    monkeypatch.setattr("apache_beam.io.kafka.ReadFromKafka", read)
    with pytest.raises(UsageError, match="--expansion-service"):
        steps_of(Stream(None, KAFKA, 60), tmp_path)
    assert "ReadMessages/Parse" in steps_of(
        Stream(None, KAFKA + ending, 60, expansion_service="service:1"), tmp_path
    )
    assert calls == [("127.0.0.1:9092", ["acts"], "service:1", policy)]


def test_the_graph_for_pubsub(tmp_path, monkeypatch):
    stream = Stream(None, "pubsub://projects/my-project/subscriptions/acts", 60)
    with pytest.raises(UsageError, match="DataflowRunner"):
        steps_of(stream, tmp_path)
    monkeypatch.setattr("pipeline.jobs.streaming_job.is_dataflow", lambda _: True)
    assert "ReadMessages/ReadFromPubSub" in steps_of(stream, tmp_path)


def test_the_command_builds_one_streaming_job_for_a_cluster(tmp_path, command, monkeypatch):
    jobs = []
    monkeypatch.setattr("pipeline.jobs.batch_job.run_to_the_end", jobs.append)
    watch = ("watch", "-o", tmp_path / "out", "--runner", "PortableRunner", "--job_endpoint", "unused:1")
    assert command(*watch, tmp_path, "--every", "10m", "--allowed-lateness", "1h")[0] == 0
    assert [job.options.get_all_options()["streaming"] for job in jobs] == [True]
    assert "either a FOLDER or a --source" in command(*watch)[2]
    assert "a source is pubsub://" in command(*watch, "--source", "kafka://acts")[2]


def test_the_local_runner_refuses_a_source(tmp_path, command):
    status, _, messages = command("watch", "--source", KAFKA, "-o", tmp_path)
    assert (status, "--source needs --runner" in messages) == (2, True)


@pytest.mark.parametrize("watermark", [0, 70])
def test_a_pane_reads_its_reference(tmp_path, watermark):
    (general := tmp_path / "general").mkdir()
    (general / "a.txt").write_text("The cat sat on the mat, and the seed was in the garden all day.")
    (general / "empty.txt").touch()
    options, document = {"method": "tf-dcf", "reference": [str(general)]}, act("a", SAMPLE.read_text())
    write(tmp_path / "out", watermark, (1, document), **options)
    window = supergram.load(tmp_path / "out/windows" / FIRST)
    assert window.rejected["source"].to_pylist() == [str(general / "empty.txt")]
    assert len(window.terms)
    assert_same_tables(window, supergram.extract([document], language="en", **options))
