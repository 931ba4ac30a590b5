package io.clpulse.benchmarks.archive;

import io.clpulse.schemas.StoredSchemas;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.core.fs.Path;
import org.apache.flink.formats.parquet.ParquetWriterFactory;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * Flink's exactly-once way from Kafka to Parquet: a local cluster, a source chained to a file sink, and checkpoints. It
 * writes the launches with the archive's columns and encodings, and is spared the other events and the search for repeats.
 */
final class FlinkArchiver {
    private static final long CHECKPOINT_INTERVAL_MS = 10_000;
    private static final Schema ROW = rowSchema();
    private static final LongAdder READ = new LongAdder();

    private FlinkArchiver() {}

    static void run(Trial trial) throws Exception {
        Configuration settings = new Configuration()
                .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
                .set(CoreOptions.TMP_DIRS, trial.folder().toString());
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.createLocalEnvironment(
                Runtime.getRuntime().availableProcessors(), settings);
        flink.enableCheckpointing(CHECKPOINT_INTERVAL_MS).getConfig().enableObjectReuse();
        KafkaSource<GenericRecord> source = KafkaSource.<GenericRecord>builder()
                .setBootstrapServers(trial.broker())
                .setTopics(Topic.EVENTS.topicName())
                .setStartingOffsets(OffsetsInitializer.earliest())
                .setBounded(OffsetsInitializer.latest())
                .setProperty("max.poll.records", "2000")
                .setProperty("max.partition.fetch.bytes", "2097152")
                .setProperty("fetch.max.bytes", "8388608")
                .setProperty("receive.buffer.bytes", "-1")
                .setValueOnlyDeserializer(new LaunchRows())
                .build();
        flink.fromSource(source, WatermarkStrategy.noWatermarks(), "events")
                .sinkTo(FileSink.forBulkFormat(
                                new Path(trial.output().resolve("launches").toUri()),
                                new ParquetWriterFactory<>(FlinkArchiver::writer))
                        .build());
        CompletableFuture<?> job = flink.executeAsync().getJobExecutionResult();
        trial.measure(() -> job.isCompletedExceptionally() ? Long.MAX_VALUE : READ.sum(), job::isDone);
        job.join();
    }

    private static ParquetWriter<GenericRecord> writer(OutputFile file) throws IOException {
        AvroParquetWriter.Builder<GenericRecord> builder = AvroParquetWriter.<GenericRecord>builder(file)
                .withSchema(ROW)
                .withDataModel(GenericData.get())
                .withWriterVersion(WriterVersion.PARQUET_2_0)
                .withSizeStatisticsEnabled(false)
                .withRowGroupSize(8L << 20)
                .withCompressionCodec(CompressionCodecName.ZSTD)
                .config("parquet.compression.codec.zstd.level", "1");
        ROW.getFields()
                .forEach(field -> builder.withDictionaryEncoding(
                        field.name(), field.schema().toString().contains("string")));
        return builder.build();
    }

    private static Schema rowSchema() {
        List<Schema.Field> fields =
                new ArrayList<>(Event.getClassSchema().getFields().subList(0, 3));
        fields.addAll(Launch.getClassSchema().getFields());
        return Schema.createRecord(
                "LaunchRow",
                null,
                null,
                false,
                fields.stream()
                        .map(field -> new Schema.Field(field, field.schema()))
                        .toList());
    }

    /** Reuses its decoder and its records. */
    private static final class LaunchRows extends AbstractDeserializationSchema<GenericRecord> {
        private static final long serialVersionUID = 1L;
        private static final int HEADER_BYTES = 10;

        private transient @Nullable Decoding decoding;

        LaunchRows() {
            super(TypeInformation.of(GenericRecord.class));
        }

        @Override
        public @Nullable GenericRecord deserialize(byte[] value) throws IOException {
            if (decoding == null) {
                decoding = new Decoding();
            }
            READ.increment();
            return decoding.row(value);
        }

        private static final class Decoding {
            private final DatumReader<Event> reader =
                    new SpecificDatumReader<>(Event.getClassSchema(), Event.getClassSchema(), StoredSchemas.model());
            private final GenericRecord row = new GenericData.Record(ROW);
            private final Event event = new Event();
            private @Nullable BinaryDecoder decoder;

            @Nullable
            GenericRecord row(byte[] value) throws IOException {
                decoder = DecoderFactory.get().binaryDecoder(value, HEADER_BYTES, value.length - HEADER_BYTES, decoder);
                reader.read(event, decoder);
                if (!(event.getPayload() instanceof Launch launch)) {
                    return null;
                }
                row.put(0, event.getRunId());
                row.put(1, event.getSeq());
                row.put(2, event.getTime().toEpochMilli());
                for (int column = 3; column < ROW.getFields().size(); column++) {
                    row.put(column, launch.get(column - 3));
                }
                return row;
            }
        }
    }
}
