package sabot.host;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;

/** Between the conductor and a host. */
public final class Line {
    private final InputStream source;
    private final ObjectOutputStream out;
    private ObjectInputStream in;

    public Line(InputStream source, OutputStream sink) throws IOException {
        this.source = source;
        out = new ObjectOutputStream(new BufferedOutputStream(sink));
    }

    public synchronized void send(Serializable message) throws IOException {
        out.writeObject(message);
        out.reset();
        out.flush();
    }

    public <T> T receive(Class<T> type) throws IOException {
        if (in == null) {
            in = new ObjectInputStream(new BufferedInputStream(source));
        }
        try {
            return type.cast(in.readObject());
        } catch (ClassNotFoundException error) {
            throw new IOException(error);
        }
    }
}
