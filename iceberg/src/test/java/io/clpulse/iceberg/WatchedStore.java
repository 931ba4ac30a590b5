package io.clpulse.iceberg;

import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.store.FileCache;
import io.clpulse.storage.store.FolderStore;
import io.clpulse.storage.store.ObjectStore;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Clock;

/** A folder that passes for a bucket, and shows a test each request before it is made. */
final class WatchedStore {
    private final ArchiveSite site;
    private volatile Watcher watcher = (method, key) -> {};

    interface Watcher {
        /** @param key the one that is written, if any is */
        void before(String method, String key) throws IOException;
    }

    WatchedStore(Path home) {
        ObjectStore folder = new FolderStore(home.resolve("bucket"));
        ObjectStore watched = (ObjectStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    if (!method.getName().equals("address") && arguments != null) {
                        watcher.before(
                                method.getName(),
                                String.valueOf(arguments[method.getName().equals("copy") ? 1 : 0]));
                    }
                    try {
                        return method.invoke(folder, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        site = ArchiveSite.sequential(watched, new FileCache(home.resolve("cache"), 1 << 30, Clock.systemUTC()));
    }

    ArchiveSite site() {
        return site;
    }

    void watch(Watcher next) {
        watcher = next;
    }
}
