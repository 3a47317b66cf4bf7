// Drops a file on an X11 window as a file manager does, by the XDND protocol.
import { promisify } from "node:util";
import x11 from "x11";

const [SELECTION_NOTIFY, CLIENT_MESSAGE] = [31, 33];

// An X event: four bytes of header, then 32-bit words.
function event(code, detail, words) {
  const bytes = Buffer.alloc(32);
  bytes.set([code, detail]);
  words.forEach((word, index) => bytes.writeUInt32LE(word, 4 + 4 * index));
  return bytes;
}

// Returns a function that closes the connection, to be called once the window has taken the file.
export async function drop(target, path) {
  const { client, screen } = await promisify(x11.createClient)();
  const atom = (name) => promisify(client.InternAtom).call(client, false, name);
  const [selection, text] = [await atom("XdndSelection"), await atom("UTF8_STRING")];
  const source = client.AllocID();
  client.CreateWindow(source, screen[0].root, 0, 0, 1, 1);
  client.SetSelectionOwner(source, selection);
  client.on("event", ({ name, time, requestor, property }) => {
    if (name !== "SelectionRequest") return;
    client.ChangeProperty(0, requestor, property, text, 8, Buffer.from(path));
    client.SendEvent(requestor, 0, 0, event(SELECTION_NOTIFY, 0, [time, requestor, selection, text, property]));
  });
  const send = async (name, ...data) => client.SendEvent(target, 0, 0, event(CLIENT_MESSAGE, 32, [target, await atom(name), source, ...data]));
  await send("XdndEnter", 5 << 24, text);
  await send("XdndPosition", 0, 0, 0, await atom("XdndActionCopy"));
  await send("XdndDrop");
  return () => client.terminate();
}
