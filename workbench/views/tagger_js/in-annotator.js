// On an annotator's own page, whose address is their token.
mount(document.querySelector("main"), { send: overHttp(location.pathname), outbox: document.body.dataset.outbox, scope: "page" });
