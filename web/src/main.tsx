/**
 * The workbench. `work` is what a user makes, keeps and shares: some files. `engine` asks the npm package about those.
 * `fight` reads the scenario among them for the forms in `build`, and `write` edits them as text. `files` opens and deletes them. `results` shows the
 * engine's reports, `shell` holds it all together, and `parts` are controls that know nothing of fights.
 */
import { render } from "preact";

import { App } from "./shell/App";
import { keepFocus } from "./shell/focus";
import { listen } from "./shell/gestures";
import { launch } from "./shell/launch";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/forms.css";
import "./styles/results.css";
import "./styles/touch.css";

listen();
keepFocus();
void launch();
render(<App />, document.getElementById("app") ?? document.body);
