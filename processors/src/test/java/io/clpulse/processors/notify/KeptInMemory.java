package io.clpulse.processors.notify;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

record KeptInMemory(Map<String, String> texts) implements DeliveryRecords {
    KeptInMemory() {
        this(new ConcurrentHashMap<>());
    }

    @Override
    public Optional<String> read(String name) {
        return Optional.ofNullable(texts.get(name));
    }

    @Override
    public void write(String name, String text) {
        texts.put(name, text);
    }
}
