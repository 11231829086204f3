"""The cluster of these tests is what it claims to be."""

import ipaddress
import os

import apache_beam as beam
import psutil
from apache_beam.options.pipeline_options import PipelineOptions


def test_a_shuffle_leads_from_one_process_to_another(prism, tmp_path):
    note = tmp_path / "pids"
    with beam.Pipeline(options=PipelineOptions(prism.flags)) as pipeline:
        (
            pipeline
            | beam.Impulse()
            | beam.Map(lambda _: (os.getpid(), None))
            | beam.GroupByKey()
            | beam.MapTuple(lambda before, _: note.write_text(f"{before} {os.getpid()}"))
        )
    before, after = map(int, note.read_text().split())
    assert {before, after} == prism.busy_workers()
    assert len({before, after, os.getpid()}) == 3


def test_the_servers_listen_on_loopback_only(prism):
    sockets = [
        each for child in psutil.Process().children(recursive=True) for each in child.net_connections()
    ]
    hosts = [ipaddress.ip_address(each.laddr.ip) for each in sockets if each.status == psutil.CONN_LISTEN]
    assert len(hosts) >= 2
    assert all((getattr(host, "ipv4_mapped", None) or host).is_loopback for host in hosts)
