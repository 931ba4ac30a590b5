package io.clpulse.query.archive;

import io.clpulse.query.questions.Questions;
import io.clpulse.storage.Database;
import io.clpulse.storage.commit.ArchiveSite;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** Lets the queries behind each question share one look at a bucket. The next question sees what was stored meanwhile. */
public final class OneReadQuestions {
    private OneReadQuestions() {}

    public static Questions of(ArchiveSite site) {
        Database database = Database.open(site);
        Questions questions = new ArchiveQuestions(database);
        if (!site.isRemote()) {
            return questions;
        }
        return (Questions) Proxy.newProxyInstance(
                Questions.class.getClassLoader(),
                new Class<?>[] {Questions.class},
                (proxy, question, arguments) -> database.asOneRead(() -> ask(questions, question, arguments)));
    }

    private static Object ask(Questions questions, Method question, Object[] arguments) {
        try {
            return question.invoke(questions, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
