"""Prints every verdict on clpulse's events topic, once. Usage: follow_verdicts.py BROKER SCHEMA_FOLDER"""

import io
import pathlib
import sys

import avro.io
import avro.schema
from confluent_kafka import Consumer, KafkaException

broker, folder = sys.argv[1:]
readers = {
    b"\xc3\x01" + bytes.fromhex(path.stem.split("-")[1])[::-1]: avro.io.DatumReader(avro.schema.parse(path.read_text()))
    for path in pathlib.Path(folder).glob("Event-*.avsc")
}
consumer = Consumer(
    {
        "bootstrap.servers": broker,
        "group.id": "follow-verdicts",
        "auto.offset.reset": "earliest",
        "enable.auto.commit": False,
    }
)
consumer.subscribe(["clpulse.events"])
next_seq = {}

while True:
    record = consumer.poll(1)
    if record is None:
        continue
    if record.error():
        raise KafkaException(record.error())
    header, body = record.value()[:10], record.value()[10:]
    event = readers[header].read(avro.io.BinaryDecoder(io.BytesIO(body)))
    if event["seq"] != next_seq.get(event["run_id"], event["seq"]):
        continue
    next_seq[event["run_id"]] = event["seq"] + 1
    verdict = event["payload"]
    if "status" in verdict:
        print(event["run_id"], verdict["status"].lower(), repr(verdict["test"]), flush=True)
