// As an anywidget. Requests and answers travel as the widget's messages, matched by an id.
export default {
  render({ model, el }) {
    const waiting = new Map();
    const receive = ({ id, answer, error }) => waiting.get(id)?.(answer, error);
    model.on("msg:custom", receive);
    const send = (request) =>
      new Promise((resolve, reject) => {
        const id = newId();
        const settle = (answer, error) => (waiting.delete(id), error ? reject(new Error(error)) : resolve(answer));
        waiting.set(id, settle);
        setTimeout(() => settle(null, "The kernel is busy or has stopped."), 15000);
        model.send({ id, request });
      });
    return mount(el, { send, outbox: model.get("outbox"), scope: "element" });
  },
};
