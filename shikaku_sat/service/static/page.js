// The page. state.js holds all that it knows; jobs/ ask the server; board/ and panels/ draw the state and take input.

import { setUpKeys } from "./board/keys.js";
import { setUpPointer } from "./board/pointer.js";
import { setUpView } from "./board/view.js";
import { setUpConnection } from "./jobs/connection.js";
import { setUpRunner } from "./jobs/runner.js";
import { setUpLiveVerdict } from "./jobs/solving.js";
import { setUpNavigation } from "./navigation.js";
import { setUpComparePanel } from "./panels/compare.js";
import { setUpEditPanel } from "./panels/edit.js";
import { setUpFilesPanel } from "./panels/files.js";
import { setUpHeader } from "./panels/header.js";
import { setUpPlayPanel } from "./panels/play.js";
import { setUpSteps } from "./panels/steps.js";
import { setUpTabs } from "./panels/tabs.js";
import { setUpReloading } from "./reloading.js";

setUpNavigation();
setUpRunner();
setUpLiveVerdict();
setUpHeader();
setUpTabs();
setUpView();
setUpPointer();
setUpKeys();
setUpEditPanel();
setUpPlayPanel();
setUpSteps();
setUpComparePanel();
setUpFilesPanel();
setUpConnection();
setUpReloading();
