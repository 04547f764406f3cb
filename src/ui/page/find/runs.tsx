import { Title } from "../parts/controls.tsx";

export const Runs = () => <Title>Runs</Title>;
