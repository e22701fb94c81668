// Builds C# programs against the SDK's package, outside the checkout: on Mono from the Unity
// tarball, or with CSHARP_RUNTIME=dotnet on .NET from the NuGet package.
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

import { inCheckout } from "./paths.js";
import { start } from "./server.js";

const onDotnet = process.env.CSHARP_RUNTIME === "dotnet";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "turnstone-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

const env = { ...process.env, DOTNET_CLI_TELEMETRY_OPTOUT: "1", NUGET_PACKAGES: `${folder}/nuget` };
const run = (command, ...parameters) =>
  promisify(execFile)(command, parameters, { cwd: folder, env }).catch((failure) => {
    throw new Error(`${failure.message}\n${failure.stdout}`);
  });

/** The files below a folder, at any depth. */
export function filesIn(top) {
  return fs
    .readdirSync(top, { withFileTypes: true })
    .flatMap((entry) =>
      entry.isDirectory() ? filesIn(path.join(top, entry.name)) : path.join(top, entry.name),
    );
}

const sourcesIn = (...tops) => tops.flatMap(filesIn).filter((file) => file.endsWith(".cs"));

let unpacking;

/** The folder of the unpacked Unity tarball. */
export function unityPackage() {
  return (unpacking ??= (async () => {
    const { stdout } = await run(inCheckout("clients/csharp/package.sh"), folder);
    await run("tar", "-xf", stdout.split("\n")[0]);
    if (!onDotnet) {
      await run("mcs", "-t:library", "-out:Sdk.dll", ...sourcesIn(`${folder}/package/Runtime`));
    }
    return `${folder}/package`;
  })());
}

/** Returns a function that starts the program, as `start` does. */
export async function build(name, sources) {
  await unityPackage();
  if (!onDotnet) {
    await run("mcs", "-r:Sdk.dll", `-out:${name}.exe`, ...sources);
    return (t, ...parameters) => start(t, "mono", [`${folder}/${name}.exe`, ...parameters]);
  }

  const project = `<Project Sdk="Microsoft.NET.Sdk">
    <PropertyGroup>
      <OutputType>Exe</OutputType><TargetFramework>net8.0</TargetFramework>
      <UseAppHost>false</UseAppHost><RollForward>Major</RollForward>
    </PropertyGroup>
    <ItemGroup>
      <PackageReference Include="Turnstone.Client" Version="*" />
      <Compile Include="${sources.join(";")}" />
    </ItemGroup>
  </Project>`;
  fs.mkdirSync(`${folder}/${name}`);
  fs.writeFileSync(`${folder}/${name}/${name}.csproj`, project);
  await run("dotnet", "build", name, "--source", folder, "-o", "bin", "--disable-build-servers");
  return (t, ...parameters) => start(t, "dotnet", [`${folder}/bin/${name}.dll`, ...parameters]);
}

let building;

/** Starts tests/clients/csharp/Program.cs. */
export async function startCsharp(t, ...parameters) {
  const unity = await unityPackage();
  building ??= build(
    "Tests",
    sourcesIn(inCheckout("tests/clients/csharp"), `${unity}/Unity`, `${unity}/Samples~`).concat(
      `${unity}/Runtime/WakefulClock.cs`, // The library keeps it to itself.
    ),
  );
  return (await building)(t, ...parameters);
}

/** A teammate for `fightThroughCrash`. */
export function startTeammate(t, address, name) {
  return startCsharp(t, "teammate", address, name);
}
