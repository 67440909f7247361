// As a Streamlit component. Work is saved over HTTP, since a rerun for each key would be slow and could drop some.
export default function (component) {
  const { parentElement: host, data } = component;
  host.report = component.setStateValue;
  if (host.desk !== data.desk) {
    host.unmount?.();
    let timer;
    // The address follows at once, for a reload; the session hears of it once the user pauses.
    const onMove = ({ system, input_id }) => {
      const address = new URL(location);
      address.searchParams.set("input", input_id);
      address.searchParams.set("output", system);
      history.replaceState(history.state, "", address);
      clearTimeout(timer);
      timer = setTimeout(() => host.isConnected && host.report("at", [system, input_id]), 400);
    };
    const send = overHttp(new URL(`desk/${data.desk}`, location));
    const unmount = mount(host, { send, outbox: data.outbox, scope: "page", onMove: data.follow ? onMove : null });
    Object.assign(host, { desk: data.desk, unmount: () => (clearTimeout(timer), unmount()) });
  }
  return () => {
    host.unmount();
    host.desk = null;
  };
}
