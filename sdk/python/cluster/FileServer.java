// Serves Hadoop's file systems to the analyzer on an executor. executor_jvm.py starts this server,
// and core/input/served_entry.cpp is its client.
//
// It listens on loopback, and a connection must begin with the server's secret. A request is the
// line "VERB OFFSET LENGTH SIZE" and then a path of SIZE bytes. A reply comes in parts, so that the
// server holds no listing or file whole. A part is a status character, a size in 15 digits, and a
// body of that size. The status is "*" if more parts follow, "+" for the last part, "-" if there is
// no such file, or "!" for a failure, whose cause is the body.
//
//   stat     returns "BYTES/MILLISECONDS/NAME" and a zero byte, where a folder has -1 bytes
//   list     returns the same for each entry of a folder
//   read     returns LENGTH bytes from OFFSET, or fewer at the end of the file
//   failure  returns and forgets the last failure that may not happen again on another attempt
//
// Janino compiles this file on the executor, because Spark always has Janino but may have no JDK.
// Janino knows no lambdas and ignores type arguments, which is why some casts look needless.

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.NotDirectoryException;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;

public class FileServer extends Thread {
  final byte[] secret = new byte[32];
  final AtomicReference<String> transientFailure = new AtomicReference<String>("");
  private final Configuration configuration = new Configuration();
  private final Map<String, FileSystem> systems = new HashMap<String, FileSystem>();
  private final ServerSocket listener;

  // Standard input holds the secret, the settings and the tokens. The server ends when it closes.
  public static void main(String[] arguments) throws IOException {
    FileServer server = new FileServer(new DataInputStream(System.in));
    server.setDaemon(true);
    server.start();
    System.out.println("port " + server.listener.getLocalPort());
    while (System.in.read() >= 0) continue;
    System.exit(0);
  }

  private FileServer(DataInputStream input) throws IOException {
    input.readFully(secret);
    configuration.readFields(input);
    Credentials tokens = new Credentials();
    tokens.readFields(input);
    UserGroupInformation.setConfiguration(configuration);
    UserGroupInformation.getCurrentUser().addCredentials(tokens);
    listener = new ServerSocket(0, 1024, InetAddress.getByName("127.0.0.1"));
  }

  public void run() {
    try {
      while (true) new Connection(this, listener.accept()).start();
    } catch (Throwable error) {
      giveUp(error);
    }
  }

  // After a failure of the server itself, the analyzer's output cannot be trusted. The task
  // notices that the server has gone, and fails.
  static void giveUp(Throwable error) {
    error.printStackTrace();
    Runtime.getRuntime().halt(1);
  }

  // The job's settings may turn off Hadoop's own cache of file systems.
  synchronized FileSystem systemOf(Path path) throws IOException {
    String place = path.toUri().getScheme() + "://" + path.toUri().getAuthority();
    if (!systems.containsKey(place)) {
      FileSystem system = path.getFileSystem(configuration);
      // Skip checksums: the local file system refuses a file changed since Hadoop wrote it.
      if (system instanceof ChecksumFileSystem) {
        system = ((ChecksumFileSystem) system).getRawFileSystem();
      }
      systems.put(place, system);
    }
    return (FileSystem) systems.get(place);
  }
}

// Each of the analyzer's workers has its own connection, thread and open files.
class Connection extends Thread {
  private static final int MAX_OPEN_STREAMS = 8;
  private static final int SECRET_TIMEOUT_MS = 60000;
  // A retry will not help if the name of an exception matches this.
  private static final String PERMANENT =
      ".*(AccessControl|AccessDenied|IllegalArgument|UnsupportedFileSystem).*";

  private final FileServer server;
  private final Socket socket;
  // The stream that was used longest ago comes first.
  private final Map<Path, FSDataInputStream> streams =
      new LinkedHashMap<Path, FSDataInputStream>(16, 0.75f, true);
  private Reply reply;

  Connection(FileServer server, Socket socket) {
    this.server = server;
    this.socket = socket;
  }

  public void run() {
    try {
      serve(new DataInputStream(new BufferedInputStream(socket.getInputStream())));
    } catch (IOException hangUp) {
      // The worker has ended. If a plugin crashed it, the analyzer reports that.
    } catch (Throwable error) {
      FileServer.giveUp(error);
    } finally {
      for (Object stream : streams.values()) IOUtils.closeStream((FSDataInputStream) stream);
      IOUtils.closeSocket(socket);
    }
  }

  private void serve(DataInputStream input) throws IOException {
    byte[] secret = new byte[server.secret.length];
    socket.setSoTimeout(SECRET_TIMEOUT_MS);
    input.readFully(secret);
    if (!MessageDigest.isEqual(secret, server.secret))
      return;
    socket.setSoTimeout(0);
    socket.setTcpNoDelay(true);
    reply = new Reply(socket.getOutputStream());
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      String[] words = line.split(" ");
      byte[] path = new byte[Integer.parseInt(words[3])];
      input.readFully(path);
      try {
        answer(words, new String(path, StandardCharsets.UTF_8));
        reply.send('+');
      } catch (Exception error) {
        refuse(error);
      } catch (LinkageError missingClass) {
        refuse(missingClass);
      }
    }
  }

  private void answer(String[] words, String path) throws IOException {
    if (words[0].equals("read")) {
      read(new Path(path), Long.parseLong(words[1]), Long.parseLong(words[2]));
    } else if (words[0].equals("stat")) {
      stat(new Path(path));
    } else if (words[0].equals("list")) {
      list(new Path(path));
    } else {
      reply.add((String) server.transientFailure.getAndSet(""));
    }
  }

  private void refuse(Throwable error) throws IOException {
    if (reply.isBroken)
      throw new IOException(error);
    String cause = error.toString();
    // Java also throws FileNotFoundException for a local file that may not be opened.
    boolean isDenied = cause.endsWith("(Permission denied)");
    boolean isMissing = !isDenied
        && (error instanceof FileNotFoundException || error instanceof NotDirectoryException);
    if (!isMissing && !isDenied && !error.getClass().getName().matches(PERMANENT)) {
      server.transientFailure.set(cause);
    }
    reply.replaceWith(cause);
    reply.send(isMissing ? '-' : '!');
  }

  private void stat(Path path) throws IOException {
    describe(server.systemOf(path).getFileStatus(path));
  }

  private void describe(FileStatus status) throws IOException {
    long bytes = status.isDirectory() ? -1 : status.getLen();
    reply.add(bytes + "/" + status.getModificationTime() + "/" + status.getPath().getName() + "\0");
  }

  // HDFS and S3 list a page at a time. The local file system and ViewFs would first gather every
  // status, for which the heap is too small if a folder has a million entries.
  private void list(Path folder) throws IOException {
    if ("viewfs".equals(server.systemOf(folder).getUri().getScheme())) {
      folder = server.systemOf(folder).resolvePath(folder);
    }
    FileSystem system = server.systemOf(folder);
    if (system instanceof RawLocalFileSystem) {
      listLocally((RawLocalFileSystem) system, folder);
      return;
    }
    RemoteIterator<FileStatus> entries = system.listStatusIterator(folder);
    while (entries.hasNext()) describe((FileStatus) entries.next());
  }

  // Makes the same calls as RawLocalFileSystem.listStatus(), but keeps only the names.
  private void listLocally(RawLocalFileSystem system, Path folder) throws IOException {
    for (String name : FileUtil.list(system.pathToFile(folder))) {
      try {
        describe(system.getFileStatus(new Path(folder, new Path(null, null, name))));
      } catch (FileNotFoundException gone) {
        // The entry was deleted just now, or it is a link that leads nowhere.
      }
    }
  }

  private void read(Path path, long offset, long length) throws IOException {
    FSDataInputStream stream = (FSDataInputStream) streams.get(path);
    if (stream == null) {
      stream = server.systemOf(path).open(path);
      streams.put(path, stream);
    }
    if (streams.size() > MAX_OPEN_STREAMS) {
      Object oldest = streams.keySet().iterator().next();
      IOUtils.closeStream((FSDataInputStream) streams.remove(oldest));
    }
    stream.seek(offset);
    reply.copy(stream, length);
  }
}

// Gathers the body of a reply, and sends a part whenever its buffer is full.
class Reply {
  private static final int HEAD_BYTES = 16;

  boolean isBroken = false; // the client has hung up, which is no failure of the file system
  private final OutputStream client;
  private final byte[] part = new byte[HEAD_BYTES + (256 << 10)];
  private int end = HEAD_BYTES;

  Reply(OutputStream client) {
    this.client = client;
  }

  void add(String text) throws IOException {
    for (byte each : text.getBytes(StandardCharsets.UTF_8)) {
      if (end == part.length)
        send('*');
      part[end++] = each;
    }
  }

  // The cause of a failure must fit in one part, because the client discards the parts before it.
  void replaceWith(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    end = Math.min(HEAD_BYTES + bytes.length, part.length);
    System.arraycopy(bytes, 0, part, HEAD_BYTES, end - HEAD_BYTES);
  }

  void copy(FSDataInputStream stream, long length) throws IOException {
    while (length > 0) {
      if (end == part.length)
        send('*');
      int count = stream.read(part, end, (int) Math.min(length, (long) (part.length - end)));
      if (count < 0)
        return;
      end += count;
      length -= count;
    }
  }

  void send(char status) throws IOException {
    int bytes = end;
    end = HEAD_BYTES;
    part[0] = (byte) status;
    for (int at = HEAD_BYTES - 1, size = bytes - HEAD_BYTES; at > 0; --at, size /= 10) {
      part[at] = (byte) ('0' + size % 10);
    }
    try {
      client.write(part, 0, bytes);
    } catch (IOException hangUp) {
      isBroken = true;
      throw hangUp;
    }
  }
}
