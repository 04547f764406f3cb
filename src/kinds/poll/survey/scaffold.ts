import fs from "node:fs";
import path from "node:path";
import { fillYaml } from "../../../intake/scaffold.ts";
import { type Scaffolder, scaffoldText } from "../../scaffold.ts";
import { pitchScaffold } from "../scaffold.ts";

interface SurveyAnswers {
  name: string;
  pitch?: string;
  audience?: string;
}

/** The survey lies at the top of the project, from where it can name any of its files. */
export const surveyScaffolder: Scaffolder<SurveyAnswers> = {
  isTaken: (name, { dir }) => [name, `${name}.yml`].some((taken) => fs.existsSync(path.join(dir, taken))),
  build({ name, pitch, audience }, context) {
    const { files, notes } = pitchScaffold({ name, pitch }, context);
    const [shown = pitch ?? ""] = Object.keys(files);
    const relative = path.relative(context.dir, path.resolve(context.dir, shown)).replaceAll(path.sep, "/");
    const text = fillYaml(scaffoldText("survey/survey.yml"), {
      "show.pitch": relative,
      audience: audience ?? "Adults who cycle",
    });
    const survey = `${name}.yml`;
    return {
      files: { [survey]: audience ? text : text.replace(/^audience:/m, "# $&"), ...files },
      run: { survey },
      notes: [...notes, `Put your own questions in ${survey}.`],
    };
  },
};
