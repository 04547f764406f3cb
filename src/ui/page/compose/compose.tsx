import { Title } from "../parts/controls.tsx";

export const Compose = () => <Title>Compose</Title>;
