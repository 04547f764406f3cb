import { useState } from "preact/hooks";
import { call } from "../parts/api.ts";
import { Dialog } from "../parts/controls.tsx";
import { Failed, useAttempt } from "../parts/load.tsx";
import { go } from "../parts/route.ts";
import { hereAlone, type ReadingProps } from "./place.ts";

const FORMATS = { xlsx: "Excel", csv: "CSV", jsonl: "JSON Lines", sarif: "SARIF" } as const;
const KEPT_MS = 60_000;

type Fetcher = () => Promise<{ name: string; base64: string }>;

async function save(fetchFile: Fetcher): Promise<void> {
  const { name, base64 } = await fetchFile();
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const address = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), KEPT_MS);
}

export function SaveButton({ file, children }: { file: Fetcher; children: string }) {
  const { attempt, isBusy, error } = useAttempt(save);
  return (
    <>
      <button type="button" aria-busy={isBusy} onClick={() => isBusy || attempt(file)}>
        {isBusy ? "Preparing…" : children}
      </button>
      {error && <Failed error={error} />}
    </>
  );
}

export function DownloadDialog({ run: { run }, choices }: ReadingProps) {
  const [material, setMaterial] = useState(false);
  const formats = (Object.keys(FORMATS) as (keyof typeof FORMATS)[]).filter(
    (own) => own !== "sarif" || choices.hasSarif,
  );
  return (
    <Dialog title="Download" onClose={() => go(hereAlone())}>
      <section class="box stage">
        <h3>The report</h3>
        <p class="hint">One page for the whole run, to read, print or forward.</p>
        <div class="row">
          <SaveButton file={() => call("downloadReport", { run, material })}>Download the report</SaveButton>
          {choices.questions && (
            <label class="row">
              <input
                type="checkbox"
                checked={material}
                onChange={(event) => setMaterial(event.currentTarget.checked)}
              />
              Include the material that was shown
            </label>
          )}
        </div>
      </section>
      <section class="box stage">
        <h3>The data</h3>
        <p class="hint">Every row of the run, for a spreadsheet or your own analysis.</p>
        <div class="row">
          {formats.map((format) => (
            <SaveButton key={format} file={() => call("downloadData", { run, format })}>
              {FORMATS[format]}
            </SaveButton>
          ))}
        </div>
      </section>
    </Dialog>
  );
}
